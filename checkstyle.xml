<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
    <property name="charset" value="UTF-8"/>
    <module name="BeforeExecutionExclusionFileFilter">
        <property name="fileNamePattern" value="module-info\.java$"/>
    </module>

    <module name="FileTabCharacter"/>
    <module name="NewlineAtEndOfFile"/>
    <module name="LineLength">
        <property name="max" value="120"/>
    </module>
    <module name="RegexpSingleline">
        <property name="format" value="\s+$"/>
        <property name="message" value="Trailing white space."/>
    </module>

    <module name="TreeWalker">
        <!-- @SuppressWarnings("checkstyle:NAME") is for kernels that break a rule in order to test something. -->
        <module name="SuppressWarningsHolder"/>

        <!-- Imports and names -->
        <module name="AvoidStarImport"/>
        <module name="RedundantImport"/>
        <module name="UnusedImports"/>
        <module name="PackageName"/>
        <module name="TypeName"/>
        <module name="OuterTypeFilename"/>
        <module name="LocalVariableName"/>
        <module name="ModifierOrder"/>

        <!-- Layout -->
        <module name="NeedBraces"/>
        <module name="OneStatementPerLine"/>
        <module name="ArrayTypeStyle"/>
        <module name="UpperEll"/>
        <module name="GenericWhitespace"/>
        <module name="MethodParamPad"/>
        <module name="ParenPad"/>
        <module name="WhitespaceAfter"/>
        <module name="MethodLength">
            <property name="max" value="80"/>
        </module>

        <!-- Likely mistakes -->
        <module name="CovariantEquals"/>
        <module name="EmptyCatchBlock"/>
        <module name="EmptyStatement"/>
        <module name="EqualsHashCode"/>
        <module name="MissingOverride"/>
        <module name="SimplifyBooleanExpression"/>
        <module name="SimplifyBooleanReturn"/>
        <module name="StringLiteralEquality"/>
    </module>
    <module name="SuppressWarningsFilter"/>
</module>
