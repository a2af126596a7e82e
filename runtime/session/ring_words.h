/* What a thread stores in its ring: one word an event, with the counter's low bits above a tag.
 *
 * A tag is a form, and 16 bits of detail:
 *
 *   a start, TPROF_ASK_SCOPE, TPROF_ASK_NEXT    a literal's number; or TPROF_COPIED and the size of a name
 * that follows an end                                      nothing TPROF_ASK_SCOPE_END the token of the word
 * that began the scope TPROF_LONG_FORM                             what was asked; then its number, its
 * literal and size, and its name TPROF_COUNTER_FORM                          nothing; then the whole counter,
 * for a clock that may leap TPROF_WRAP_FORM                             nothing; the next word is the ring's
 * first
 *
 * A name is filled up to whole words with zeros. */
#ifndef TPROF_RING_WORDS_H
#define TPROF_RING_WORDS_H

#include <tprof/recorder.h>

enum { TPROF_LONG_FORM = TPROF2_ZONE_START + 1, TPROF_COUNTER_FORM, TPROF_WRAP_FORM };

#define TPROF_FORM_BITS 3
#define TPROF_TAG_BITS (TPROF_FORM_BITS + 16)
#define TPROF_TAG_LIMIT (UINT64_C(1) << TPROF_TAG_BITS)
#define TPROF_COPIED 0xff00U

/* The two sides of a ring take its lines from each other's cache, and so ask for them this early. */
#define TPROF_WORDS_AHEAD 64

/* The token of a scope whose start was dropped. */
#define TPROF_NO_TOKEN 0

TPROF_INLINE uint64_t tprof_make_tag(unsigned form, uint64_t detail)
{
    return detail << TPROF_FORM_BITS | form;
}

TPROF_INLINE uint64_t tprof_make_word(uint64_t counter, uint64_t tag)
{
    return counter << TPROF_TAG_BITS | tag;
}

TPROF_INLINE unsigned tprof_form_of(uint64_t word)
{
    return word & ((1U << TPROF_FORM_BITS) - 1);
}

TPROF_INLINE unsigned tprof_detail_of(uint64_t word)
{
    return (uint16_t)(word >> TPROF_FORM_BITS);
}

/* Tells a scope from the others that are open, nearly always, by where its word lies. Only misuse needs that.
 */
TPROF_INLINE unsigned tprof_token_of(const uint64_t *word, unsigned salt)
{
    return (uint16_t)((uintptr_t)word / 4 + salt) | 1U;
}

/* How far the word's counter is after `counter`, if that is less than its bits can tell. */
TPROF_INLINE uint64_t tprof_counts_after(uint64_t word, uint64_t counter)
{
    return (word - (counter << TPROF_TAG_BITS)) >> TPROF_TAG_BITS;
}

TPROF_INLINE size_t tprof_words_for(size_t size)
{
    return (size + 7) / 8;
}

#endif
