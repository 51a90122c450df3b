import { render } from "preact";

import { acceptDrops } from "./state/dropping";
import { start } from "./state/session";
import "./styles/page.css";
import { App } from "./views/App";

start();
acceptDrops();
const root = document.getElementById("app");
if (root) render(<App />, root);
