package fuzz

import (
	"context"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/wire"
)

const (
	// mostPages are followed. A list that is longer still gets no verdict.
	mostPages = 60
	mostLists = 8
	// mostEmptyPages in a row are allowed, since a filter may leave a page empty.
	mostEmptyPages = 12
)

// A feed has no last page: its cursor says where to ask again.
var isFeed = wire.Pattern(`(?i)(\b|_)(poll|tail|watch|feed|stream|sync|changes)(\b|_)`)

// page is what an answer says of the next one.
type page struct {
	path  string // of the member that says so, for jq
	next  string // its JSON
	items string // the JSON of the page's longest list
}

// pageOf finds the member of a result that leads on: a cursor, or a flag that there is more.
func pageOf(a attempt) (found page) {
	if !a.worked() {
		return page{}
	}
	var visit func(value gjson.Result, path string, depth int)
	visit = func(value gjson.Result, path string, depth int) {
		for key, member := range value.ForEach {
			name := &slot{words: wordsOf(key.Str)}
			leadsOn := name.isCalled("next more continuation") || name.isCalled("cursor") && !name.isCalled("prev previous start current")
			switch {
			case member.IsArray() && len(member.Raw) > len(found.items):
				found.items = member.Raw
			case member.IsObject() && depth == 0:
				visit(member, path+wire.PathStep(key.Raw), 1)
			case leadsOn && member.Type == gjson.False:
				found.path = "-"
			case leadsOn && found.path != "-" && member.Type != gjson.JSON && member.String() != "" && (found.next == "" || found.next == "true"):
				found.path, found.next = path+wire.PathStep(key.Raw), member.Raw
			}
		}
	}
	if body := gjson.Parse(a.Reply.JSON(a.Reply.Text())); body.IsObject() {
		visit(body, ".json", 0)
	}
	if found.path == "-" {
		return page{}
	}
	return found
}

// followPages follows each subject's pages to their end.
func (r *run) followPages(ctx context.Context) error {
	for _, t := range r.targets {
		place := slices.IndexFunc(t.slots, func(s *slot) bool {
			return len(s.Path) == 1 && s.isCalled("cursor token after offset page skip continuation next") && !s.isCalled("size per limit count")
		})
		if place < 0 || !t.hasWorked || !t.onlyReads() || isFeed().MatchString(t.Name+" "+t.Description) {
			continue
		}
		for _, start := range firstPages(t, t.slots[place]) {
			if t.judge.Forbids(start) != "" {
				start = t.arguments()
			}
			isEndless, err := r.follow(ctx, attempt{target: t, arguments: start, edited: t.slots[place]})
			if err != nil {
				return err
			}
			if isEndless {
				break
			}
		}
	}
	return nil
}

// firstPages returns the arguments that start a list: as it comes, in small pages, and with each filter.
func firstPages(t *target, cursor *slot) []string {
	edits := []edit{{cursor, ""}}
	starts := []string{t.arguments(edits...)}
	if size := slices.IndexFunc(t.slots, func(s *slot) bool { return s.isNumber() && s.isCalled("limit size per count max first") }); size >= 0 {
		edits = append(edits, edit{t.slots[size], "2"})
		starts = append(starts, t.arguments(edits...))
	}
	for _, filter := range t.slots {
		if filter.isChoice() {
			for _, option := range filter.Declared[:min(len(filter.Declared), 3)] {
				starts = append(starts, t.arguments(append(edits, edit{filter, option})...))
			}
		}
	}
	return starts[:min(len(starts), mostLists)]
}

func (r *run) follow(ctx context.Context, a attempt) (isEndless bool, err error) {
	asked, empty, previous := map[string]bool{}, 0, page{}
	for range mostPages {
		asked[a.arguments] = true
		delete(a.sent, a.key())
		answered, err := r.try(ctx, a)
		this := pageOf(answered)
		next := a.after(this)
		if err != nil || next == "" {
			return false, err
		}
		if empty++; len(gjson.Parse(this.items).Array()) > 0 && this.items != previous.items {
			empty = 0
		}
		switch {
		case asked[next]:
			return r.confirmPaging(ctx, a, "The next page is one that has already been read.", this.path+" != "+this.next)
		case empty > mostEmptyPages && len(gjson.Parse(this.items).Array()) > 0:
			return r.confirmPaging(ctx, a, "Each page is the same, and says that there is more.", this.path+" | not")
		case empty > mostEmptyPages && this.items != "":
			return r.confirmPaging(ctx, a, "Past the last item, each empty page says that there is more.", this.path+" | not")
		}
		a.arguments, previous = next, this
	}
	return false, nil
}

// after returns the arguments for the next page, or "" if there is none that the schema allows.
func (a attempt) after(this page) string {
	value, now := a.edited.asOwnType(this.next), valueAt(a.arguments, a.edited.Path)
	switch {
	case this.next == "", this.next == "true" && !a.edited.isNumber():
		return ""
	case this.next == "true" && a.edited.isCalled("page"):
		value = strconv.FormatInt(max(now.Int(), 1)+1, 10)
	case this.next == "true":
		value = strconv.FormatInt(now.Int()+int64(max(1, len(gjson.Parse(this.items).Array()))), 10)
	}
	if next := with(a.arguments, a.edited.Path, value); value != "" && a.judge.Forbids(next) == "" {
		return next
	}
	return ""
}

func (r *run) confirmPaging(ctx context.Context, a attempt, message, expect string) (bool, error) {
	shown, err := r.send(ctx, a, Sending{Records: true})
	if err != nil || pageOf(shown).next == "" {
		return false, err
	}
	r.report(shown, check.Found(check.EndlessPaging, string(a.Kind), a.Name, message), Proof{Expect: expect})
	return true, nil
}
