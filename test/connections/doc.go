// Package connections runs one suite over every way of reaching a browser, and tests what is particular to a person's own.
package connections
