// Helpers that modify firebase-tools. Each throws if its target is missing, as after an upgrade.
const assert = require("node:assert");
const { createRequire, registerHooks } = require("node:module");
const { pathToFileURL } = require("node:url");

const cliPath = require.resolve("firebase-tools/lib/bin/firebase.js");
const requireAsCli = createRequire(cliPath);

/** Replace the function `owner[name]` with `createReplacement(original)`. */
function patchFunction(owner, name, createReplacement) {
  assert(typeof owner?.[name] === "function", `firebase-tools has no function ${name} to patch.`);
  owner[name] = createReplacement(owner[name]);
}

/** Load the module `specifier` with `target` replaced in its source. For functions that it does not export. */
function patchSource(specifier, target, replacement) {
  const moduleUrl = pathToFileURL(requireAsCli.resolve(specifier)).href;
  let isPatched = false;
  const hooks = registerHooks({
    load(url, context, loadNext) {
      const loaded = loadNext(url, context);
      if (url !== moduleUrl) return loaded;
      const parts = String(loaded.source).split(target);
      isPatched = parts.length === 2;
      return { ...loaded, source: parts.join(replacement) };
    },
  });
  requireAsCli(specifier);
  hooks.deregister();
  assert(isPatched, `${specifier} was already loaded, or does not contain ${target} exactly once.`);
}

module.exports = { cliPath, patchFunction, patchSource, requireAsCli };
