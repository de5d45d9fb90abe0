// Package bridge is our end of the browser extension: a loopback WebSocket on which paired browsers call in.
//
// A web page is kept out by its Origin, and a program by a secret that both sides prove and neither sends. Of the browsers that are
// connected, only the chosen one is ever used. Without it a call fails with extension_disconnected, and never goes to another.
package bridge
