/** The API's models, under the server's class names. */

export type * from "./schema";
