import { ErrorCode, OrcaError } from "#protocol";
import { modelMessages } from "#protocol/messages/daemon/models";
import { mediaTypeOf } from "../../../models/images.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";

export const storedImages = (sessions: Sessions): Feature => ({
  methods: {
    "image/read"({ sessionId, id }) {
      const data = sessions.get(sessionId).images.base64Of(id);
      if (!data) throw new OrcaError(modelMessages.noImage({ id }), ErrorCode.notFound);
      return { mediaType: mediaTypeOf(id), data };
    },
  },
});
