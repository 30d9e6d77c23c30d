// The images of drafts and of unsent prompts, which are too large for the page's other storage.
import type { ImagePart } from "../app/index.ts";

const STORE = "images";

const resultOf = <Value>(request: IDBRequest<Value>) =>
  new Promise<Value>((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });

function openDatabase(): Promise<IDBDatabase> {
  const opening = indexedDB.open("orca");
  opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore(STORE));
  return resultOf(opening);
}

let database: Promise<IDBDatabase> | undefined;
const storeFor = async (mode: IDBTransactionMode) =>
  (await (database ??= openDatabase())).transaction(STORE, mode).objectStore(STORE);

export const keptImages = async (key: string): Promise<ImagePart[]> =>
  (await resultOf<ImagePart[] | undefined>((await storeFor("readonly")).get(key))) ?? [];

/** No images forgets the key. */
export async function keepImages(key: string, images: ImagePart[]): Promise<void> {
  const store = await storeFor("readwrite");
  if (images.length > 0) store.put(images, key);
  else store.delete(key);
  const { transaction } = store;
  await new Promise((resolve, reject) => {
    transaction.addEventListener("complete", resolve);
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
}
