import type { Result } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";

/** A file that is no text: its image, if it is one, and its size. */
export const Picture = ({ content, label }: { content: Result<"file/read">; label: string }) => (
  <figure class="review-picture">
    {/* A browser knows each of the four formats by its bytes, whichever of them is named. */}
    {content.image && <img src={`data:image/png;base64,${content.image}`} alt="" />}
    <figcaption class="muted small">{texts.sized({ label, size: content.size })}</figcaption>
  </figure>
);
