/* The plugin ABI of crosslsa. docs/plugins.md gives its rules of ownership, threading and versions.
 * An optional field lies past the end of an older side's struct: check the host's `size` before you read one, and
 * set those of your own structs that you do not use to zero.
 * Generated from crates/plugin/src/abi: UPDATE_HEADER=1 cargo test --release --test header */

#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// The version of this ABI, which also ends the name of the exported function.
#define CROSSLSA_ABI_VERSION 1

// The bytes of a message, with its closing NUL.
#define CROSSLSA_MESSAGE_SIZE 1024

// The most vectors that a Gram product takes at once.
#define CROSSLSA_PANEL 16

// What a call returns.
typedef int32_t CrosslsaStatus;

// The type of a parameter.
typedef uint32_t CrosslsaDomain;

// The type of an array's numbers, as the bytes of each.
typedef uint32_t CrosslsaPrecision;

// A product with M, the tall one of A and its transpose (A if it is square).
typedef uint32_t CrosslsaProduct;

// A parameter's value. Its domain says which fields count.
typedef struct {
  double real;
  size_t whole;
  size_t last;
} CrosslsaValue;

// A key that a spec may set. The host parses and checks it.
typedef struct {
  size_t size;
  const char *name;
  const char *help;
  CrosslsaDomain domain;
  // The default.
  CrosslsaValue initial;
  // The bounds of a number or a span, both included.
  CrosslsaValue least;
  CrosslsaValue most;
  // The words of a choice.
  const char *const *choices;
  size_t choice_count;
} CrosslsaParameter;

// The host's buffer for the cause of a failure, in UTF-8.
typedef struct {
  char text[CROSSLSA_MESSAGE_SIZE];
} CrosslsaMessage;

// Whole rows of a sparse matrix of positive counts.
typedef struct {
  size_t rows;
  // Row i is the entries from `offsets[i]` up to `offsets[i + 1]`. The first offset is 0.
  const size_t *offsets;
  // Each entry's column, ascending within a row.
  const uint32_t *indices;
  const float *values;
} CrosslsaCounts;

// The size of one language's side of the training corpus.
typedef struct {
  size_t documents;
  // The sum of all counts.
  double tokens;
  // The number of stored counts.
  size_t entries;
} CrosslsaCollection;

// A batch of terms to learn from.
typedef struct {
  size_t size;
  // A row for each term of the batch, over all documents.
  CrosslsaCounts terms;
  // The tokens in each document.
  const double *lengths;
  CrosslsaCollection collection;
  // To fill with `state_width` finite numbers for each term of the batch.
  double *state;
  size_t state_length;
} CrosslsaFitCall;

// A batch of documents to weigh.
typedef struct {
  size_t size;
  // A row for each document of the batch, over all terms. A row may be empty.
  CrosslsaCounts documents;
  CrosslsaCollection collection;
  // What `fit` wrote, for all terms.
  const double *state;
  size_t state_length;
  // To fill with one finite weight for each entry.
  float *weights;
} CrosslsaWeighCall;

// A weighting. The result for a row must not depend on the other rows of its batch.
typedef struct {
  size_t size;
  // How many numbers `fit` keeps for each term.
  size_t (*state_width)(const void *instance);
  CrosslsaStatus (*fit)(const void *instance, const CrosslsaFitCall *call, CrosslsaMessage *message);
  CrosslsaStatus (*weigh)(const void *instance, const CrosslsaWeighCall *call, CrosslsaMessage *message);
} CrosslsaWeighting;

// UTF-8 that does not end in NUL, and may hold one.
typedef struct {
  const char *bytes;
  size_t length;
} CrosslsaText;

// The bytes of a text from `start` up to `end`.
typedef struct {
  size_t start;
  size_t end;
} CrosslsaSpan;

// The tokens of a batch of texts. No token is blank.
typedef struct {
  size_t size;
  // All tokens, with nothing between them.
  CrosslsaText joined;
  // The byte of `joined` at which each token ends.
  const size_t *token_ends;
  size_t token_count;
  // How many tokens there are up to the end of each text.
  const size_t *text_ends;
  size_t text_count;
  // Optional. What each token was made from in its own text, or null. No span cuts a character, and within
  // a text neither of its ends lies before that of the span before it.
  const CrosslsaSpan *spans;
} CrosslsaTokens;

// A batch of texts to cut into tokens.
typedef struct {
  size_t size;
  // The tag as the user gave it. It may be no known language.
  CrosslsaText language;
  // Words to drop, as the user wrote them.
  const CrosslsaText *stop_words;
  size_t stop_word_count;
  const CrosslsaText *texts;
  size_t text_count;
  void *host;
  // To call once, with the tokens of all the texts. The host checks and copies them.
  void (*deliver)(void *host, const CrosslsaTokens *tokens);
  // Optional. Whether the host has a use for the tokens' `spans`.
  bool wants_spans;
} CrosslsaTokenizeCall;

// A tokenizer. A text's tokens must not depend on the other texts of its batch.
typedef struct {
  size_t size;
  CrosslsaStatus (*tokenize)(const void *instance, const CrosslsaTokenizeCall *call, CrosslsaMessage *message);
} CrosslsaTokenizer;

// The entries of a sparse matrix.
typedef struct {
  // CSR if true, CSC if false.
  bool by_rows;
  CrosslsaPrecision precision;
  // Where each row (or column) starts, and where the last ends. The first offset is 0.
  const size_t *offsets;
  const uint32_t *indices;
  const void *values;
} CrosslsaSparse;

// A dense matrix, stored row by row.
typedef struct {
  size_t rows;
  size_t columns;
  CrosslsaPrecision precision;
  const void *values;
} CrosslsaDense;

// Bytes for or from one process.
typedef struct {
  void *bytes;
  size_t length;
} CrosslsaParcel;

// A matrix A, with the host's own threaded products. Call its functions only on the thread that called
// `decompose`. If A is spread over many processes, all must make the same calls in the same order.
typedef struct {
  size_t size;
  size_t rows;
  size_t columns;
  // How many are stored: 0 if A is known only by its products.
  size_t entries;
  // How many rows of M this process holds: all of them, unless A is spread over many processes.
  size_t share;
  // About the largest magnitude of an entry.
  double magnitude;
  // A itself, or null if it is no sparse matrix in this process: if it is centred, matrix-free or spread.
  const CrosslsaSparse *matrix;
  // Makes ready for products with `scale` times A. Returns a handle, or null if it fails.
  void *(*prepare)(const void *host, double scale, CrosslsaPrecision precision);
  // Overwrites `result`, which has the columns and the precision of `x` and does not overlap it. A result
  // on the short side is summed over the processes. After a failure, return: the host knows the cause.
  CrosslsaStatus (*multiply)(void *handle, CrosslsaProduct product, const CrosslsaDense *x, void *result);
  // Replaces each of `values` by its sum over all processes.
  CrosslsaStatus (*sum_shares)(void *handle, double *values, size_t count);
  // Frees a handle. Release each one before `decompose` returns.
  void (*release)(void *handle);
  // Optional. Which process this is, from 0.
  size_t process;
  // Optional. The number of processes, which is 1 unless A is spread.
  size_t processes;
  // Optional. As `multiply`, but a result on the short side is only this process's term of the sum.
  CrosslsaStatus (*multiply_share)(void *handle, CrosslsaProduct product, const CrosslsaDense *x, void *result);
  // Optional, and null unless A is spread. Sends each process its one of `sent`, and fills `received` with
  // what each has sent here. Both ends know the length of a parcel.
  CrosslsaStatus (*exchange)(void *handle, const CrosslsaParcel *sent, const CrosslsaParcel *received);
} CrosslsaOperator;

// What a decomposition cost and how good it is, whether or not it converged.
typedef struct {
  // The estimated per-vector error.
  double error;
  // How many times a vector was multiplied by A or its transpose.
  size_t products;
} CrosslsaEffort;

// The factors of A = U S V', one vector a column. The longer factor has `share` rows.
typedef struct {
  size_t size;
  const CrosslsaDense *u;
  // Descending.
  const double *values;
  size_t value_count;
  // May be null if A is wide and `right_vectors` is false.
  const CrosslsaDense *v;
} CrosslsaFactors;

// A matrix to decompose. It is finite and not zero, and `rank` is between 1 and its shorter side.
typedef struct {
  size_t size;
  const CrosslsaOperator *matrix;
  size_t rank;
  // The bound on the per-vector error, which is above 0.
  double tolerance;
  // The source of all randomness.
  uint64_t seed;
  bool right_vectors;
  // How many threads the user allows.
  size_t threads;
  // To fill in.
  CrosslsaEffort *effort;
  const void *host;
  // Reports progress; `total` is 0 if unknown. Returns `CROSSLSA_CANCELLED` if the job should stop.
  CrosslsaStatus (*step)(const void *host, const char *stage, size_t done, size_t total);
  // Tells the user something.
  void (*notice)(const void *host, const char *text);
  // To call once, with exactly `rank` triplets. The host checks and copies them.
  void (*deliver)(const void *host, const CrosslsaFactors *factors);
  // Optional. The user asks for all that `double` can give, and `tolerance` is only a tiny number.
  bool full_precision;
  // Optional. Vectors in `double` on the short side that are thought to be near the wanted ones, or null.
  const CrosslsaDense *start;
} CrosslsaDecomposeCall;

// A decomposition whose time is to be estimated. The fields are those of the matrix and the call.
typedef struct {
  size_t size;
  size_t rows;
  size_t columns;
  size_t entries;
  // 0 for full precision.
  double tolerance;
  bool right_vectors;
  size_t rank;
} CrosslsaCostCall;

// A truncated SVD. Past the matrix's own rank the values are 0 and the vectors are still orthonormal.
typedef struct {
  size_t size;
  CrosslsaStatus (*decompose)(const void *instance, const CrosslsaDecomposeCall *call, CrosslsaMessage *message);
  // Optional. Roughly how many nanoseconds `decompose` would take, or a negative number for no answer. When
  // the user names no backend, the cheapest that answers is chosen.
  double (*cost)(const void *instance, const CrosslsaCostCall *call);
} CrosslsaSvdBackend;

// One weighting, tokenizer or backend. Its strings are UTF-8 and end in NUL.
typedef struct {
  size_t size;
  // The name in a spec.
  const char *name;
  // One line for `crosslsa list`.
  const char *summary;
  // Recorded in models. Change it when the same spec would give another result.
  const char *version;
  const CrosslsaParameter *const *parameters;
  size_t parameter_count;
  // Passed to `create`, and otherwise untouched.
  const void *data;
  // Makes an instance from one checked value for each parameter, in their order.
  CrosslsaStatus (*create)(const void *data, const CrosslsaValue *values, void **instance, CrosslsaMessage *message);
  // Frees an instance, after its last call.
  void (*destroy)(void *instance);
  // Exactly one of the last three fields is not null.
  const CrosslsaWeighting *weighting;
  const CrosslsaTokenizer *tokenizer;
  const CrosslsaSvdBackend *svd;
} CrosslsaComponent;

// What the exported function returns. It and all that it points to last as long as the process.
typedef struct {
  size_t size;
  // The ABI version that the plugin was built for.
  uint32_t abi_version;
  const CrosslsaComponent *const *components;
  size_t component_count;
} CrosslsaPlugin;

// The call did its work.
#define CROSSLSA_OK 0

// The call failed, and its message says why.
#define CROSSLSA_FAILED 1

// A solver gave up before it reached its tolerance, and has filled in its effort.
#define CROSSLSA_NOT_CONVERGED 2

// The user asked to stop.
#define CROSSLSA_CANCELLED 3

// 0 or 1 in `whole`.
#define CROSSLSA_FLAG 0

// A whole number in `whole`.
#define CROSSLSA_INTEGER 1

// A number in `real`.
#define CROSSLSA_REAL 2

// The whole numbers from `whole` to `last`.
#define CROSSLSA_SPAN 3

// The index of one of the choices in `whole`.
#define CROSSLSA_CHOICE 4

// An array of `float`.
#define CROSSLSA_SINGLE 4

// An array of `double`.
#define CROSSLSA_DOUBLE 8

// M x: x has a row for each column of M, and the result has `share` rows.
#define CROSSLSA_EXPAND 0

// M' x: x has `share` rows, and the result has a row for each column of M.
#define CROSSLSA_CONTRACT 1

// M' M x in one pass, for an x of `CROSSLSA_PANEL` columns. A host that has `multiply_share` also takes fewer.
#define CROSSLSA_GRAM 2

#ifdef _WIN32
#define CROSSLSA_EXPORT __declspec(dllexport)
#else
#define CROSSLSA_EXPORT __attribute__((visibility("default")))
#endif

// The one function that a plugin exports.
#ifdef __cplusplus
extern "C"
#endif
CROSSLSA_EXPORT const CrosslsaPlugin *crosslsa_plugin_v1(void);
