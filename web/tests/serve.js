// Serves the built site from a sub-folder, as a plain static host would.

import { createServer } from "node:http";

import sirv from "sirv";

const FOLDER = "/some/folder/";
const serve = sirv("dist", { dev: true });

createServer((request, response) => {
  if (!request.url.startsWith(FOLDER)) return response.writeHead(404).end();
  request.url = request.url.slice(FOLDER.length - 1);
  serve(request, response);
}).listen(Number(process.argv[2]), "127.0.0.1");
