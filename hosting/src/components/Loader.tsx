import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type ErrorInfo, toErrorInfo } from "../api/errors";
import { t } from "../i18n/language";
import { ErrorPage } from "./ErrorPage";

interface Props<T> {
  load(): Promise<T>;
  children(value: T): ComponentChildren;
}

export function Loader<T>({ load, children }: Props<T>) {
  const [result, setResult] = useState<{ value: T } | { error: ErrorInfo }>();
  const runLoad = () =>
    load().then(
      (value) => setResult({ value }),
      (error) => setResult({ error: toErrorInfo(error) }),
    );
  useEffect(() => void runLoad(), []);
  if (!result) return <LoadingIndicator />;
  return "value" in result ? children(result.value) : <ErrorPage error={result.error} onRetry={runLoad} />;
}

export function LoadingIndicator() {
  return (
    <div role="status" class="m-auto w-fit py-24 in-[section]:py-0">
      <img src="/icon.svg" alt={t().loading} class="loading-indicator size-10" />
    </div>
  );
}
