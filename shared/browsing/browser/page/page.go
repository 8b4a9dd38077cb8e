// Package page holds the scripts that run inside a page. They are written in the
// TypeScript files beside this one; scripts.go has each export of index.ts as a
// JavaScript expression, bundled with only the code that it needs.
package page

//go:generate node bundle.js

// Script is a JavaScript expression whose value is a function.
type Script string

// Body is a WebDriver script that calls the function with the script's arguments.
// What a caller or a page supplied travels in those, never in the text.
func (s Script) Body() string { return "return " + string(s) + "(...arguments)" }
