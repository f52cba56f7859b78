import type { ErrorBody } from "./types";

/** Error codes: the server's, and those of Firebase Auth and the network. */
export type ErrorCode =
  | ErrorBody["code"]
  | "offline"
  | "email_invalid"
  | "email_taken"
  | "password_weak"
  | "password_wrong"
  | "credentials_wrong"
  | "link_expired"
  | "too_many_attempts";

export interface ErrorInfo {
  code: ErrorCode;
  details?: Partial<
    Record<"pair" | "minimum" | "maximum" | "count" | "seconds" | "paused" | "closed", number>
  >;
}

export class ApiError extends Error {
  constructor(override readonly cause: ErrorInfo) {
    super(cause.code);
  }
}

const FIREBASE_ERROR_CODES: Record<string, ErrorCode> = {
  "auth/email-already-in-use": "email_taken",
  "auth/expired-action-code": "link_expired",
  "auth/invalid-action-code": "link_expired",
  "auth/invalid-credential": "credentials_wrong",
  "auth/invalid-email": "email_invalid",
  "auth/invalid-user-token": "unauthenticated",
  "auth/network-request-failed": "offline",
  "auth/password-does-not-meet-requirements": "password_weak",
  "auth/quota-exceeded": "too_many_attempts",
  "auth/requires-recent-login": "sign_in_again",
  "auth/too-many-requests": "too_many_attempts",
  "auth/user-disabled": "banned",
  "auth/user-not-found": "credentials_wrong",
  "auth/user-token-expired": "unauthenticated",
  "auth/weak-password": "password_weak",
  "auth/wrong-password": "credentials_wrong",
};

export function toErrorInfo(error: unknown): ErrorInfo {
  if (error instanceof ApiError) return error.cause;
  const { code = "", message = "" } = error as { code?: string; message?: string };
  // Firebase wraps the error of the blocking function in its own, so only the message identifies it.
  if (message.includes("eranos/domain_refused")) return { code: "domain_refused" };
  if (!FIREBASE_ERROR_CODES[code]) console.error(error);
  return { code: FIREBASE_ERROR_CODES[code] ?? (navigator.onLine ? "internal" : "offline") };
}

/** Whether a retry of the same request may succeed. */
export function isTransient({ code }: ErrorInfo): boolean {
  return ["offline", "busy", "internal", "too_many_attempts", "too_many_requests"].includes(code);
}
