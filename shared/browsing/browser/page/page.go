// Package page holds the scripts that run inside a page, which are written in the TypeScript
// files beside this one. The exports of index.ts make one library, which is installed once a
// document in an isolated world. Those of world.ts run in the page's own.
//
// make generate bundles the library into scripts.go. A form's control named parentNode hides that
// property even from an isolated world, so guard.js rewrites each such access to pass through
// forms.ts. closed.ts opens the closed shadow roots that the browser hands over. Of more than 400
// elements that could have one, the browser is asked about three of each kind, and then about all
// that are like one which has.
//
// No protocol has an event for a timer, so setTimeout and clearTimeout are wrapped for a second
// after input. Firefox's event for a request can come after a later script's answer, so there
// fetch and XMLHttpRequest.send are counted in the page.
package page

//go:generate node bundle.js

// Script is a JavaScript expression whose value is a function, and in which sf is the library.
// What a caller or a page supplied travels in its arguments, never in the text.
type Script string
