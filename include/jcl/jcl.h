/* libjcl translates a Java kernel, a subclass of jcl.Kernel or of Aparapi's Kernel, from class files to
 * OpenCL C. It needs no JVM and no OpenCL driver.
 *
 * With no live object to look at, it takes each field to hold an object of its declared type, takes arrays of
 * one type to be possible aliases, and keeps every check that Java makes.
 *
 * Class names are written as in a class file: com/acme/Outer$Inner. Each *_free function accepts null. A
 * function with a `JclError **error` parameter stores a new error there if it fails and `error` is not null.
 * The library has no global state: threads may share a handle as long as none of them changes it. */
#ifndef JCL_JCL_H
#define JCL_JCL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if !defined _WIN32
#define JCL_API __attribute__((visibility("default")))
#elif defined JCL_IS_BEING_BUILT
#define JCL_API __declspec(dllexport)
#else
#define JCL_API
#endif

/* Such as "0.2.0". */
JCL_API const char *jcl_version(void);

/* Errors. Their texts are never null, may be empty, and live as long as the error. */

typedef struct JclError JclError;

typedef enum {
    JCL_ERROR_UNSUPPORTED = 1,   /* valid Java that cannot run on a device, or that is past a limit */
    JCL_ERROR_MISSING_CLASS = 2, /* the kernel needs a class that the class source does not have */
    JCL_ERROR_UNKNOWN_TYPE = 3,  /* a declared type does not tell an object's class: see jcl_options_assume */
    JCL_ERROR_BAD_INPUT = 4,     /* a damaged class file, or a class that is absent or is not a kernel */
    JCL_ERROR_NO_MEMORY = 5,
    JCL_ERROR_INTERNAL = 6, /* a bug in libjcl */
} JclErrorKind;

JCL_API JclErrorKind jcl_error_kind(const JclError *error);
JCL_API const char *jcl_error_message(const JclError *error);
/* What to write instead. */
JCL_API const char *jcl_error_advice(const JclError *error);
/* Such as com/acme/Squares.java. */
JCL_API const char *jcl_error_file(const JclError *error);
/* 0 if it is not known. */
JCL_API int jcl_error_line(const JclError *error);
/* The calls that lead there, one to a line, innermost first. */
JCL_API const char *jcl_error_calls(const JclError *error);
JCL_API void jcl_error_free(JclError *error);

/* Class sources: where a translation finds class files. */

typedef struct JclClasses JclClasses;

/* Returns whether there is such a class. The bytes must stay valid until the next call. */
typedef bool (*JclLoader)(void *data, const char *name, const uint8_t **bytes, size_t *size);

/* The loader is asked for each class that was not added, and may be null. Returns null if memory ran out. */
JCL_API JclClasses *jcl_classes_new(JclLoader loader, void *data);
/* Copies a class file in, replacing any of the same name. Returns its name, which lives as long as the
 * source, or null. */
JCL_API const char *jcl_classes_add(JclClasses *classes, const uint8_t *bytes, size_t size, JclError **error);
/* Says that the loader has this class. Added and listed classes are those among which a translation looks for
 * the subclasses of a declared type. */
JCL_API bool jcl_classes_list(JclClasses *classes, const char *name, JclError **error);
JCL_API void jcl_classes_free(JclClasses *classes);

/* Options. */

typedef struct JclOptions JclOptions;

/* The form of the text and the names of the passes are for people, and change between versions. */
typedef void (*JclTracer)(void *data, const char *pass, const char *ir);

/* Returns null if memory ran out. */
JCL_API JclOptions *jcl_options_new(void);
/* Takes what is declared as `type` to be of the class `name`. Elements of arrays and linked objects may be of
 * any of the classes assumed for their type; a field needs there to be only one. */
JCL_API bool jcl_options_assume(JclOptions *options, const char *type, const char *name, JclError **error);
/* Has the tracer called with the intermediate representation after each pass. */
JCL_API void jcl_options_trace(JclOptions *options, JclTracer tracer, void *data);
JCL_API void jcl_options_free(JclOptions *options);

/* Translations. */

typedef struct JclTranslation JclTranslation;

/* Translates the run() method of the class `name`. The options may be null. Returns null on failure. The
 * result does not depend on the source or the options staying alive. */
JCL_API JclTranslation *jcl_translate(const JclClasses *classes, const char *name, const JclOptions *options,
                                      JclError **error);
/* An OpenCL C 1.2 program that needs no build options. Its text and its arguments may change between
 * versions. */
JCL_API const char *jcl_translation_source(const JclTranslation *translation);
/* The name of the program's one __kernel function. */
JCL_API const char *jcl_translation_kernel_name(const JclTranslation *translation);
JCL_API void jcl_translation_free(JclTranslation *translation);

#ifdef __cplusplus
}
#endif

#endif
