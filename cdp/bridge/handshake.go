package bridge

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/openchrome/openchrome/cdp/socket"
)

const (
	protocolVersion = 1
	// The extension's popup explains this close code.
	unpaired websocket.StatusCode = 4001
	// A stranger gets little time, and little memory.
	handshakePatience, largestGreeting = 5 * time.Second, 1 << 10
)

type greeting struct {
	Version int `json:"version,omitzero"`
	// Key says which secret, and gives nothing of it away.
	Key   string `json:"key,omitzero"`
	Nonce string `json:"nonce,omitzero"`
	Proof string `json:"proof,omitzero"`
}

func proof(secret string, words ...string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(strings.Join(words, " ")))
	return hex.EncodeToString(mac.Sum(nil))
}

var errUnpaired = errors.New("it is not paired")

func (b *Bridge) handshake(ctx context.Context, conn *websocket.Conn) (Pair, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakePatience)
	defer cancel()
	conn.SetReadLimit(largestGreeting)
	wire := socket.Transport{Conn: conn}
	var hello, answer greeting
	if err := wire.Receive(ctx, &hello); err != nil {
		return Pair{}, err
	}
	pairs, _ := ReadPairs(b.home)
	i := slices.IndexFunc(pairs.Browsers, func(p Pair) bool { return hmac.Equal([]byte(proof(p.Secret, "key")), []byte(hello.Key)) })
	if i < 0 || hello.Version != protocolVersion {
		return Pair{}, errUnpaired
	}
	pair, port, nonce := pairs.Browsers[i], strconv.Itoa(b.port), rand.Text()
	if err := wire.Send(ctx, greeting{Nonce: nonce, Proof: proof(pair.Secret, "bridge", port, hello.Nonce, nonce)}); err != nil {
		return Pair{}, err
	}
	if err := wire.Receive(ctx, &answer); err != nil {
		return Pair{}, err
	}
	if !hmac.Equal([]byte(answer.Proof), []byte(proof(pair.Secret, "extension", port, hello.Nonce, nonce))) {
		return Pair{}, errUnpaired
	}
	return pair, nil
}
