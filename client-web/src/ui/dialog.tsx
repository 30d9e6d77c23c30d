import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { texts } from "#protocol/messages/app/ui";
import { IconButton } from "./button.tsx";
import { Store, useStore } from "./store.ts";
import "./overlays.css";

interface ModalProps {
  title: string;
  onClose: () => void;
  class?: string;
  children: ComponentChildren;
}

/** The browser traps the focus, and gives it to the element that has `autofocus`. */
export function Modal({ title, onClose, class: name, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  // A click beside a form must not throw away what was typed into it.
  const isFilledIn = useRef(false);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing, unlike removal, returns the focus to where it was.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      class={name}
      aria-label={title}
      onClose={onClose}
      onInput={({ target }) =>
        (isFilledIn.current ||= Boolean((target as Element).closest("form")))
      }
      onMouseDown={({ target }) => target === ref.current && !isFilledIn.current && onClose()}
    >
      {children}
    </dialog>
  );
}

export const Dialog = ({
  title,
  onClose,
  wide,
  children,
}: Omit<ModalProps, "class"> & { wide?: boolean }) => (
  <Modal title={title} onClose={onClose} class={wide ? "dialog dialog-wide" : "dialog"}>
    <div class="dialog-content stack">
      <h2>{title}</h2>
      {children}
      <IconButton class="dialog-close" small icon="close" label={texts.close()} onClick={onClose} />
    </div>
  </Modal>
);

/** A dialog's last row. The main button comes last. */
export const DialogActions = ({ children }: { children: ComponentChildren }) => (
  <div class="dialog-actions row wrap">{children}</div>
);

const open = new Store<{ key: number; content: ComponentChildren }[]>([]);
let nextKey = 0;

/** Shows a dialog from outside any component. Resolves to what it is closed with. */
export function showDialog<Value = never>(
  draw: (close: (value?: Value) => void) => ComponentChildren,
): Promise<Value | undefined> {
  return new Promise((resolve) => {
    const key = nextKey++;
    const content = draw((value) => {
      open.set(open.value.filter((each) => each.key !== key));
      // By then it has gone, so that the caller may move the focus.
      queueMicrotask(() => resolve(value));
    });
    open.set([...open.value, { key, content }]);
  });
}

export const Dialogs = () => (
  <>
    {useStore(open).map(({ key, content }) => (
      <div key={key}>{content}</div>
    ))}
  </>
);
