import Type, { type TProperties, type TSchema } from "typebox";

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
