// Runs dynalite on a Unix socket, with DynamoDB's item limits, lagging indexes
// and a stream. Its one argument is the JSON of `launch` in dynamo.go.
"use strict";

const path = require("node:path");
const { isDeepStrictEqual, promisify } = require("node:util");

const config = JSON.parse(process.argv[2]);
const load = (file) => require(path.join(config.package, file));
const db = load("db");

const MAX_ITEM_BYTES = 400 * 1024;
// Lambda's 6 MB, less room for what an event adds to each record.
const MAX_BATCH_BYTES = 5 << 20;
const MAX_DEPTH = 32;
const MAX_KEY_BYTES = { HASH: 2048, RANGE: 1024 };

let store;
const createStore = db.create;
db.create = (options) => (store = createStore(options));

// A write reads its table and its item first. Both are in LevelDB's cache, so a
// trip through the thread pool costs more than the read.
function readInPlace() {
  store.db.get = (key, done) => process.nextTick(done, null, store.db.getSync(key));
}

// dynalite counts text in UTF-16 units, DynamoDB in UTF-8 bytes.
function uncountedBytes(value) {
  if (typeof value === "string") return Buffer.byteLength(value) - value.length;
  if (value === null || typeof value !== "object") return 0;
  let sum = 0;
  for (const [name, inner] of Object.entries(value)) sum += uncountedBytes(name) + uncountedBytes(inner);
  return sum;
}

function tooDeep(values, level) {
  return Object.values(values).some((value) => level > MAX_DEPTH || tooDeep(value.M ?? value.L ?? [], level + 1));
}

function brokenLimit(table, item) {
  if (db.itemSize(item) + uncountedBytes(item) > MAX_ITEM_BYTES) {
    return "Item size has exceeded the maximum allowed size";
  }
  if (tooDeep(item, 1)) return "Nesting Levels have exceeded supported limits";
  for (const { KeySchema } of [table, ...table.GlobalSecondaryIndexes]) {
    for (const { AttributeName, KeyType } of KeySchema) {
      const text = item[AttributeName]?.S;
      if (text === "" || Buffer.byteLength(text ?? "") > MAX_KEY_BYTES[KeyType]) {
        return `One or more parameter values were invalid: key ${AttributeName} must hold 1 to ${MAX_KEY_BYTES[KeyType]} bytes`;
      }
    }
  }
  return null;
}

// The stream's records that nobody has taken yet, as JSON.
const changes = [];

function serveChanges(response) {
  let bytes = 0;
  const past = changes.findIndex((change, i) => i === config.streamBatch || (bytes += Buffer.byteLength(change)) > MAX_BATCH_BYTES);
  response.end(`[${changes.splice(0, past < 0 ? changes.length : past).join()}]`);
}

// Every write passes through updateIndexes, with the item as it will be stored.
const updateIndexes = promisify(db.updateIndexes);
let indexing = Promise.resolve();
db.updateIndexes = (_, table, before, after, done) => {
  const broken = after && brokenLimit(table, after);
  if (broken) return done(db.validationError(broken));
  if (config.streamBatch > 0 && !isDeepStrictEqual(before ?? null, after ?? null)) changes.push(JSON.stringify({ old: before, new: after }));
  const { puts, deletes } = db.getIndexActions(table.GlobalSecondaryIndexes, before, after, table);
  if (puts.length + deletes.length > 0) {
    setTimeout(() => {
      indexing = indexing.then(() => updateIndexes(store, table, before, after));
    }, config.indexLagMs);
  }
  done();
};

async function openTable() {
  const name = config.table.TableName;
  const read = () => promisify(store.tableDb.get).call(store.tableDb, name);
  const existing = await read().catch((err) => {
    if (err.name !== "NotFoundError") throw err;
  });
  if (!existing) await promisify(load("actions/createTable"))(store, config.table);
  const table = await read();
  table.TableStatus = "ACTIVE";
  await promisify(store.tableDb.put).call(store.tableDb, name, table);
  return table;
}

// The last run may have ended with index writes still waiting out their lag.
async function rebuildIndexes(table) {
  // dynalite keeps every global index under the key prefix "index-global~".
  await store.db.clear({ gt: "index-global", lt: "index-globam" });
  for await (const item of store.getItemDb(table.TableName).createValueStream()) {
    await updateIndexes(store, table, null, item);
  }
}

// dynalite throws what LevelDB reports. The stack would push the cause out of the last lines.
function fail(err) {
  console.error(err.cause?.message ?? err.message);
  process.exit(1);
}
process.on("uncaughtException", fail);

const server = load("index.js")({ path: config.path, createTableMs: 0 });
server.keepAliveTimeout = 0;
const [serveTable] = server.listeners("request");
server.removeListener("request", serveTable).on("request", (request, response) => {
  if (request.url === "/changes") serveChanges(response);
  else serveTable(request, response);
});
store.db
  .open()
  .then(openTable)
  .then(rebuildIndexes)
  .then(readInPlace)
  .then(() => server.listen(config.socket, () => console.log("ready")))
  .catch(fail);
