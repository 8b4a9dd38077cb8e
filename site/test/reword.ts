// Rewords the server's messages for a test, which defines them.
import { forPeople } from "../src/lib/words.ts";

declare const messages: string[];

console.log(JSON.stringify(messages.map(forPeople)));
