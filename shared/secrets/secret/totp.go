package secret

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// IsTOTP reports whether a key holds the seed of one-time codes, and not text to type.
func IsTOTP(key string) bool { return strings.EqualFold(key, "totp") }

// TOTP makes one-time codes.
type TOTP struct {
	seed    string
	options totp.ValidateOpts
}

var errSeed = errors.New("a totp key holds a base32 seed of at least 16 characters, or an otpauth://totp/ URI with one, and this is neither")

// ParseTOTP reads a base32 seed, grouped or not, or an otpauth:// URI. Its errors
// never quote the value.
func ParseTOTP(value string) (TOTP, error) {
	t := TOTP{seed: strings.TrimSpace(value), options: totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}}
	if strings.HasPrefix(strings.ToLower(t.seed), "otpauth:") {
		key, err := otp.NewKeyFromURL(t.seed)
		if err != nil || !strings.EqualFold(key.Type(), "totp") {
			return TOTP{}, errSeed
		}
		t = TOTP{key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder()}}
		// The library takes an algorithm that it does not know for SHA-1.
		uri, _ := url.Parse(key.URL())
		named := uri.Query().Get("algorithm")
		if o := t.options; o.Period < 10 || o.Period > 300 || o.Digits < 5 || o.Digits > 10 ||
			o.Algorithm == otp.AlgorithmMD5 || named != "" && !strings.EqualFold(named, o.Algorithm.String()) {
			return TOTP{}, errors.New("its URI must have a period of 10 to 300 s, 5 to 10 digits, and the algorithm SHA1, SHA256 or SHA512")
		}
	}
	t.seed = strings.TrimRight(strings.Join(strings.Fields(strings.ReplaceAll(t.seed, "-", " ")), ""), "=")
	if _, err := totp.GenerateCodeCustom(t.seed, time.Unix(0, 0), t.options); err != nil || len(t.seed) < 16 {
		return TOTP{}, errSeed
	}
	return t, nil
}

// Code gives the code of a moment, and when the next one takes over.
func (t TOTP) Code(at time.Time) (code string, until time.Time) {
	code, _ = totp.GenerateCodeCustom(t.seed, at, t.options) // ParseTOTP has tried the seed.
	period := int64(t.options.Period)
	return code, time.Unix((at.Unix()/period+1)*period, 0)
}
