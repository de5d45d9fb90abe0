// Package bidi drives Firefox. It is a transport that takes the part of Chrome's protocol that the page engine speaks,
// and carries it out in WebDriver BiDi, so that there is one engine. What has no equivalent fails with the code Unsupported.
//
// Every frame is given a session of its own, as Chrome does for a frame in another process. Firefox allows one BiDi session
// at a time, which all tabs share.
package bidi
