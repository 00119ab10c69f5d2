#include "lib/text/stop_words.h"

#include "formats/read/scanner.h"
#include "lib/text/tokenizer.h"

/* Function words only. Common verbs and nouns are left to their low idf. */
static const char english[] =
    /* Determiners and quantifiers. */
    "an the this that these those each every either neither some any no all both few fewer "
    "many much more most less least little several enough such other others another own same "
    /* Pronouns. */
    "me my mine myself we us our ours ourselves you your yours yourself yourselves he him his "
    "himself she her hers herself it its itself they them their theirs themselves oneself "
    "anybody anyone anything everybody everyone everything nobody none nothing somebody someone "
    "something who whom whose which what whoever whichever whatever "
    /* Auxiliaries, and what an apostrophe leaves of their contractions. */
    "am is are was were be been being have has had having do does did doing done can cannot could "
    "may might must shall should will would ought aren isn wasn weren hasn haven hadn don doesn "
    "didn couldn mightn mustn needn shan shouldn wouldn ain ll re ve "
    /* Prepositions. */
    "about above across after against along amid among amongst around as at before behind below "
    "beneath beside besides between beyond by despite down during except for from in inside into "
    "like near of off on onto out outside over past per since than through throughout till to "
    "toward towards under unlike until up upon via with within without "
    /* Conjunctions and connectives. */
    "and or nor but yet so if unless because although though while whilst whereas whether when "
    "whenever where wherever whereby why how however therefore thus hence moreover furthermore "
    "nevertheless nonetheless otherwise meanwhile instead also accordingly "
    /* Adverbs of time, place and degree. */
    "again ago already always ever never now often once sometimes soon still then usually later "
    "here there anywhere everywhere nowhere somewhere elsewhere away back together almost even "
    "just only quite rather really somewhat too very well mostly indeed perhaps maybe anyway "
    "somehow else further not yes "
    /* Numbers. */
    "zero one ones two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred thousand first second third fourth fifth last next half twice "
    /* Abbreviations. */
    "etc eg ie";

static void add_words(struct dictionary *words, struct tokenizer *tokenizer, struct text text)
{
    tokenize(tokenizer, text);
    for (size_t i = 0; i < tokenizer->words.count; i++)
        dictionary_add(words, tokenizer->words.at[i]);
}

void stop_words_add_english(struct dictionary *words)
{
    struct tokenizer tokenizer = {0};

    add_words(words, &tokenizer, text_of(english));
    tokenizer_free(&tokenizer);
}

static struct text drop_comment(struct text line)
{
    line = text_split(&line, '#');
    return text_split(&line, '|');
}

bool stop_words_read(struct dictionary *words, const char *path, bool turkish)
{
    struct scanner scanner = {0};
    struct tokenizer tokenizer = {.turkish = turkish};
    bool ok = scanner_open(&scanner, path, NULL);

    while (ok && (ok = scanner_next(&scanner) && scanner_check_encoding(&scanner)) &&
           !scanner_ended(&scanner))
        add_words(words, &tokenizer, drop_comment(scanner.row.raw));
    scanner_close(&scanner);
    tokenizer_free(&tokenizer);
    return ok;
}
