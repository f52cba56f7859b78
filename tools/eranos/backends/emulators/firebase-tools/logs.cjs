// Keeps e-mail addresses and query strings out of the logs, and a full disk from ending the process.
const assert = require("node:assert");
const fs = require("node:fs");
const { patchFunction, requireAsCli } = require("./patch.cjs");

function redactWord(word) {
  return /[^/](@|%40)/.test(word) ? "[redacted]" : word.replace(/\?.+/, "?[redacted]");
}

function writeRedacted(descriptor, chunk, encoding, callback = encoding) {
  try {
    fs.writeSync(descriptor, String(chunk).replace(/\S+/g, redactWord));
  } catch {
    // The entry is dropped.
  }
  if (typeof callback === "function") callback();
  return true;
}

function redactLogs() {
  for (const stream of [process.stdout, process.stderr]) stream.write = writeRedacted.bind(null, stream.fd);

  // firebase-tools assigns the stream of firestore-debug.log to this property, and writes Java's output to it.
  const firestore = requireAsCli("../emulator/downloadableEmulators").get("firestore");
  assert(firestore.stdout === null, "firebase-tools has no unset property stdout for Firestore to patch.");
  let firestoreLog = null;
  Object.defineProperty(firestore, "stdout", {
    get: () => firestoreLog,
    set(stream) {
      firestoreLog = stream;
      stream.write = writeRedacted.bind(null, fs.openSync(stream.path, "a"));
    },
  });

  // The debug log cannot be turned off, and grows by 9 kB with each request.
  const logging = requireAsCli("../logger");
  patchFunction(logging, "useFileLogger", () => () => "firebase-debug.log");
  patchFunction(logging.logger, "debug", () => () => {});
}

module.exports = { redactLogs };
