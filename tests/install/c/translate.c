/* A user's program on libjcl: prints the OpenCL C for the class file on its standard input. */
#include <jcl/jcl.h>
#include <stdio.h>

int main(void)
{
    static uint8_t bytes[1 << 20];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    JclClasses *classes = jcl_classes_new(NULL, NULL);
    if (!classes)
        return 1;

    JclError *error = NULL;
    const char *name = jcl_classes_add(classes, bytes, size, &error);
    JclTranslation *translation = name ? jcl_translate(classes, name, NULL, &error) : NULL;
    if (translation)
        fputs(jcl_translation_source(translation), stdout);
    else
        fprintf(stderr, "%s\n", jcl_error_message(error));

    int status = translation ? 0 : 1;
    jcl_translation_free(translation);
    jcl_error_free(error);
    jcl_classes_free(classes);
    return status;
}
