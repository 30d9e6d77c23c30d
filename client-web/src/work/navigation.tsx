import { hrefOf, useRoute } from "../app/index.ts";
import { type IconName, ListRow } from "../ui/index.ts";

/** A screen's row in the sidebar. */
export const navigationTo = (screen: string, icon: IconName, title: () => string) =>
  function Navigation() {
    const isHere = useRoute().path[0] === screen;
    return <ListRow icon={icon} title={title()} href={hrefOf([screen])} current={isHere} />;
  };
