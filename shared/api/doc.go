// Package api holds the ways in, and the one table of tools and resources from which they all derive.
package api
