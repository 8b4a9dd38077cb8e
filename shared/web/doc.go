// Package web holds the rules for the addresses of pages, and for their hosts.
package web
