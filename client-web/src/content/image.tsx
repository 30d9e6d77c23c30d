import { texts } from "#protocol/messages/app/content";
import { type ImagePart, useRequest, useSession } from "../app/index.ts";
import { Dialog, Icon, showDialog } from "../ui/index.ts";
import "./image.css";

/** An image of a draft or of the session. A click shows it whole. */
export function Thumbnail({ image }: { image: ImagePart }) {
  const { client, sessionId } = useSession();
  const name = ("name" in image && image.name) || texts.image();
  const { value: source, error } = useRequest(async () => {
    const { data } =
      "id" in image ? await client.persist("image/read", { sessionId, id: image.id }) : image;
    // A browser knows each of the four formats by its bytes, whichever of them is named.
    return `data:image/png;base64,${data}`;
  }, ["id" in image ? image.id : image]);
  const enlarge = () =>
    showDialog((close) => (
      <Dialog wide title={name} onClose={() => close()}>
        <img class="picture" src={source} alt={name} />
      </Dialog>
    ));
  return (
    <button
      type="button"
      class="thumbnail"
      disabled={!source}
      aria-label={name}
      onClick={() => void enlarge()}
    >
      {source ? <img src={source} alt="" /> : <Icon name={error ? "alert" : "image"} />}
    </button>
  );
}
