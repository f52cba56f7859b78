// Makes the Auth emulator's accounts durable: one JSON file each, written before the request is answered.
// All I/O is synchronous, so no other request can observe a change that is not on disk.
const { hash, pbkdf2Sync } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { patchFunction, patchSource, requireAsCli } = require("./patch.cjs");

/** Must equal `hash_password` in passwords.py. */
function hashPassword(password, salt) {
  return `pbkdf2:${pbkdf2Sync(password, salt, 100_000, 32, "sha256").toString("base64")}`;
}

/** Call `hashPassword` in place of the emulator's own, which returns the password behind a prefix. */
function enablePasswordHashing() {
  globalThis.eranosHashPassword = hashPassword;
  const declaration = "function hashPassword(password, salt) {";
  const replacement = `${declaration} return eranosHashPassword(password, salt);`;
  patchSource("../emulator/auth/operations", declaration, replacement);
}

function syncDirectory(directory) {
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(directory, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Must equal `get_account_path` in accounts.py. A uid can hold any character. */
function getAccountPath(directory, uid) {
  return path.join(directory, `${hash("sha256", uid)}.json`);
}

function writeAccount(directory, account) {
  const temporaryPath = path.join(directory, "partial");
  try {
    fs.writeFileSync(temporaryPath, JSON.stringify(account), { flush: true });
    fs.renameSync(temporaryPath, getAccountPath(directory, account.localId));
  } finally {
    fs.rmSync(temporaryPath, { force: true });
  }
  syncDirectory(directory);
}

function deleteAccounts(directory, uids) {
  for (const uid of uids) fs.rmSync(getAccountPath(directory, uid), { force: true });
  syncDirectory(directory);
}

/** Return an Auth state that holds the accounts in `directory`, and writes each change there. */
function createDurableState(projectId, directory) {
  const { AgentProjectState } = requireAsCli("../emulator/auth/state");
  const { ApiError } = requireAsCli("../emulator/auth/errors");
  const state = new AgentProjectState(projectId);
  const storedAccounts = new Map();
  let isLoading = false;

  function loadAccount(account) {
    isLoading = true;
    state.overwriteUserWithLocalId(account.localId, structuredClone(account));
    isLoading = false;
    storedAccounts.set(account.localId, account);
  }

  /** Write `account`. On failure, revert it in memory and answer 503. */
  function storeAccount(account) {
    const previous = storedAccounts.get(account.localId);
    try {
      writeAccount(directory, account);
      storedAccounts.set(account.localId, structuredClone(account));
    } catch (error) {
      if (previous) loadAccount(previous);
      else state.deleteUser(account);
      throw new ApiError(503, "UNAVAILABLE", `UNAVAILABLE : Could not store the account (${error.code}).`, "");
    }
  }

  // Every creation and update of an account goes through this method.
  patchFunction(state, "updateUserByLocalId", (updateUser) => (uid, fields, options) => {
    const account = updateUser.call(state, uid, fields, options);
    if (isLoading) return account;
    if (Object.keys(fields).some((name) => !["lastLoginAt", "lastRefreshAt"].includes(name))) {
      storeAccount(account);
    } else if (fields.lastLoginAt) {
      try {
        writeAccount(directory, account);
      } catch {
        // A sign-in does not depend on storing its time.
      }
    }
    return account;
  });
  patchFunction(state, "deleteUser", (deleteUser) => (account) => {
    deleteAccounts(directory, [account.localId]);
    storedAccounts.delete(account.localId);
    deleteUser.call(state, account);
  });
  patchFunction(state, "deleteAllAccounts", (deleteAllAccounts) => () => {
    deleteAccounts(directory, storedAccounts.keys());
    storedAccounts.clear();
    deleteAllAccounts.call(state);
  });

  // An interrupted write can leave personal data here.
  fs.rmSync(path.join(directory, "partial"), { force: true });
  for (const name of fs.readdirSync(directory).filter((name) => name.endsWith(".json"))) {
    loadAccount(JSON.parse(fs.readFileSync(path.join(directory, name), "utf8")));
  }
  return state;
}

function persistAccounts(directory) {
  enablePasswordHashing();
  patchFunction(requireAsCli("../emulator/auth/server"), "createApp", (createApp) => (projectId, mode) => {
    return createApp(projectId, mode, new Map([[projectId, createDurableState(projectId, directory)]]));
  });
}

module.exports = { persistAccounts };
