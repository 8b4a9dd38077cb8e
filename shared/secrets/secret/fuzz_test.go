package secret

import (
	"strings"
	"testing"
	"time"
)

func FuzzTOTP(f *testing.F) {
	for _, seed := range []string{"jbsw y3dp-ehpk 3pxp", "otpauth://totp/x?secret=JBSWY3DPEHPK3PXP&digits=8&period=60&algorithm=sha256", "otpauth:%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		seed, err := ParseTOTP(value)
		if err != nil {
			return
		}
		now := time.Unix(1e9, 0)
		if code, until := seed.Code(now); len(code) < 5 || !until.After(now) {
			t.Errorf("%q gives %q until %v", value, code, until)
		}
	})
}

func FuzzOrigins(f *testing.F) {
	for _, seed := range []string{"https://A.example:8443/, http://[::1]", "- https://u:p@a?q\r\n# note", "\ufeff[\"a\"]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text, _ = Text([]byte(text))
		for _, entry := range Addresses(text) {
			origin, err := ParseOrigin(entry)
			if again, _ := ParseOrigin(origin); err == nil && (again != origin || strings.ContainsAny(origin, "@?# ")) {
				t.Errorf("%q is %q, which is %q", entry, origin, again)
			}
		}
	})
}
