import { useLayoutEffect } from "preact/hooks";
import { navigate } from "../app/router";

export function Redirect({ to }: { to: string }) {
  useLayoutEffect(() => navigate(to, "replaceState"), [to]);
  return null;
}
