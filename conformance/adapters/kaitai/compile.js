// Usage: node compile.js KSY FOLDER. Writes the JavaScript readers for KSY and the files it imports.
'use strict';
const fs = require('fs');
const path = require('path');
const compiler = require('kaitai-struct-compiler');
const yaml = require('js-yaml');

const [source, folder] = process.argv.slice(2);
const load = (file) => yaml.load(fs.readFileSync(file, 'utf8'));
const importer = { importYaml: async (name) => load(path.join(path.dirname(source), `${name}.ksy`)) };

compiler.compile('javascript', load(source), importer, false).then((files) => {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
}, (error) => {
  console.error(`${source}: ${error}`);
  process.exitCode = 1;
});
