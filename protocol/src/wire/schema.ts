import Type, { type TArray, type TProperties, type TSchema } from "typebox";
import type { Wording } from "../messages/message.ts";

export const optional = Type.Optional;
export const text = (description?: string) => Type.String(description ? { description } : {});
export const flag = (description?: string) => Type.Boolean(description ? { description } : {});
export const count = (description?: string) =>
  Type.Integer({ minimum: 0, ...(description && { description }) });
export const oneOf = <const Values extends string[]>(...values: Values) =>
  Type.Unsafe<Values[number]>({ type: "string", enum: values });

/** An object that refuses unknown fields, so that a misspelt one is an error and not ignored. */
export const exact = <Fields extends TProperties>(fields: Fields) =>
  Type.Object(fields, { additionalProperties: false });

export const MessageWording = Type.Unsafe<Wording>(
  Type.Object({
    id: text("The catalogue's entry"),
    values: optional(
      Type.Record(text(), Type.Unknown(), {
        description: "For each placeholder: a text, a number or another wording",
      }),
    ),
  }),
);

type Wordings<Fields extends TProperties> = {
  [Name in keyof Fields]?: Fields[Name] extends TArray ? (Wording | null)[] : Wording;
};

/** Fields that hold a message for a person, or a list of them, and the `wordings` that mirror them. */
export function worded<Fields extends TProperties>(fields: Fields) {
  const list = Type.Array(Type.Union([MessageWording, Type.Null()]));
  const mirrors = Object.entries(fields).map(
    ([name, field]) => [name, optional(Type.IsArray(field) ? list : MessageWording)] as const,
  );
  const wordings = Type.Unsafe<Wordings<Fields>>(Type.Object(Object.fromEntries(mirrors)));
  return { ...fields, wordings: optional(wordings) };
}

/** A row of the method table. */
export const method = <Params extends TProperties, Result extends TSchema>(
  description: string,
  params: Params,
  result: Result,
) => ({ description, params: exact(params), result });

/** A row of the notification table. */
export const notification = <Params extends TSchema>(description: string, params: Params) => ({
  description,
  params,
});

/** An event that is kept in the journal. Its payload is part of the store format. */
export const storedEvent = <Fields extends TProperties>(description: string, fields: Fields) => ({
  description,
  stored: true as const,
  payload: Type.Object(fields),
});

/** An event that only attached clients see. */
export const liveEvent = <Fields extends TProperties>(description: string, fields: Fields) => ({
  description,
  stored: false as const,
  payload: Type.Object(fields),
});

export const Nothing = Type.Object({});
