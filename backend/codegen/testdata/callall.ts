import { bind } from "./bind.js";

const called: string[] = [];
const client = {
  async callTool({ name }: { name: string }) {
    called.push(name);
    return {};
  },
};
const tools = await bind({ evil: client, empty: client }).evil;
for (const method of Object.values(tools)) await method();
console.log(JSON.stringify(called));
