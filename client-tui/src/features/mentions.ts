import type { Extension } from "../app/extension.ts";

export const mentions: Extension = {
  completions: [
    {
      trigger: "@",
      async complete({ app, client }, query) {
        const { paths } = await client.request("files/search", { ...app.site, query, limit: 30 });
        return paths.map((path) => ({
          text: /\s/.test(path) ? `@"${path}"` : `@${path}`,
          label: path,
        }));
      },
    },
  ],
};
