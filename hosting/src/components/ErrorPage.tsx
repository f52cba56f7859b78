import { useEffect } from "preact/hooks";
import { type ErrorInfo, isTransient } from "../api/errors";
import { formatError } from "../i18n/format";
import { t } from "../i18n/language";
import { StatusMessage } from "./Page";

const RETRY_INTERVAL_MS = 10_000;

/** Shows `error`. If it is transient, calls `onRetry` periodically and when the network returns. */
export function ErrorPage({ error, onRetry }: { error: ErrorInfo; onRetry?(): unknown }) {
  const canRetry = !!onRetry && isTransient(error);
  useEffect(() => {
    if (!canRetry) return;
    const timer = setInterval(onRetry, RETRY_INTERVAL_MS);
    addEventListener("online", onRetry);
    return () => {
      clearInterval(timer);
      removeEventListener("online", onRetry);
    };
  }, [canRetry]);
  return (
    <StatusMessage
      icon="alert"
      title={error.code === "not_a_member" ? t().home.membersOnly : t().errorTitle}
      description={formatError(error)}
    >
      {canRetry ? (
        <button type="button" class="button primary" onClick={onRetry}>
          {t().tryAgain}
        </button>
      ) : (
        <a class="button" href="/">
          {t().goHome}
        </a>
      )}
    </StatusMessage>
  );
}
