// Package browsing holds sessions, the queue for each one's browser, and all that drives a page.
package browsing
