// Encodes texts with transformers.js. Arguments: the folder that has node_modules, a tokenizer's
// folder, a JSON file with a list of texts, and the JSON file to write the ids to.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";

const [project, folder, textsFile, idsFile] = process.argv.slice(2);
const { AutoTokenizer, env } = createRequire(join(project, "/"))("@huggingface/transformers");
env.allowRemoteModels = false;
env.localModelPath = dirname(folder);

const tokenizer = await AutoTokenizer.from_pretrained(basename(folder));
const rows = JSON.parse(readFileSync(textsFile, "utf8")).map((text) => {
  try {
    return tokenizer.encode(text);
  } catch {
    return null;
  }
});
writeFileSync(idsFile, JSON.stringify(rows));
