package randomkernels;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rules of grammar.txt, which explains their notation. */
final class Grammar {
    record Rule(int weight, Set<Feature> needs, String template) { }

    private static final Map<String, List<Rule>> RULES = parse(read());

    private Grammar() {
    }

    static List<Rule> rulesOf(String kind) {
        return RULES.get(kind);
    }

    private static String read() {
        try (InputStream text = Grammar.class.getResourceAsStream("/grammar.txt")) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, List<Rule>> parse(String text) {
        Map<String, List<Rule>> rules = new HashMap<>();
        List<Rule> section = null;
        Set<Feature> needs = null;
        for (String line : text.split("\n")) {
            if (line.startsWith(" ")) {
                String[] weightAndTemplate = line.strip().split(" ", 2);
                section.add(new Rule(Integer.parseInt(weightAndTemplate[0]), needs, weightAndTemplate[1]));
            } else if (!line.isEmpty() && !line.startsWith("//")) {
                String[] words = line.split("[ :]");
                section = rules.computeIfAbsent(words[0], kind -> new ArrayList<>());
                needs = EnumSet.noneOf(Feature.class);
                for (int i = 2; i < words.length; i++) {
                    needs.add(Feature.valueOf(words[i]));
                }
            }
        }
        return rules;
    }
}
