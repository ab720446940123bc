import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Prints each mapping that Lucene finds in a synonym file, as two terms around a tab. Arguments: FILE whitespace|stop */
class ReadSynonyms {
    public static void main(String[] arguments) throws Exception {
        var analyzer = arguments[1].equals("stop")
            ? new StandardAnalyzer(EnglishAnalyzer.ENGLISH_STOP_WORDS_SET)
            : new WhitespaceAnalyzer();
        var parser = new SolrSynonymParser(true, true, analyzer) {
            @Override
            public void add(CharsRef input, CharsRef output, boolean keepInput) {
                System.out.println((input + "\t" + output).replace('\0', ' '));
                super.add(input, output, keepInput);
            }
        };
        parser.parse(Files.newBufferedReader(Path.of(arguments[0])));
        parser.build();
    }
}
