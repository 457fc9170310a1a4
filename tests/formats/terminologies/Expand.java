import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** For each line "file TAB query" of its input, prints the words that the Solr guide's analyzer searches for. */
public class Expand {
    public static void main(String[] arguments) throws IOException {
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Map<String, Analyzer> analyzers = new HashMap<>();
        for (String line; (line = in.readLine()) != null; ) {
            String[] request = line.split("\t");
            if (!analyzers.containsKey(request[0])) {
                analyzers.put(request[0], CustomAnalyzer.builder(Paths.get(arguments[0]))
                    .withTokenizer("standard")
                    .addTokenFilter("lowercase")
                    .addTokenFilter("synonymGraph", "synonyms", request[0], "ignoreCase", "true",
                        "tokenizerFactory", "org.apache.lucene.analysis.standard.StandardTokenizerFactory")
                    .build());
            }
            List<String> words = new ArrayList<>();
            try (TokenStream stream = analyzers.get(request[0]).tokenStream("", request[1])) {
                CharTermAttribute word = stream.addAttribute(CharTermAttribute.class);
                stream.reset();
                while (stream.incrementToken()) words.add(word.toString());
                stream.end();
            }
            out.println(String.join(" ", words));
        }
    }
}
