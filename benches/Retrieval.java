import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** BM25 on NFCorpus, without synonyms and with each Solr file at query time. Arguments: DOCS QUERIES QRELS FILE... */
class Retrieval {
    /** The filters of EnglishAnalyzer, with the synonyms before the stemmer. */
    static Analyzer analyzer(SynonymMap synonyms) {
        return new Analyzer() {
            @Override
            protected TokenStreamComponents createComponents(String field) {
                var source = new StandardTokenizer();
                TokenStream tokens = new LowerCaseFilter(new EnglishPossessiveFilter(source));
                tokens = new StopFilter(tokens, EnglishAnalyzer.ENGLISH_STOP_WORDS_SET);
                tokens = synonyms == null ? tokens : new SynonymGraphFilter(tokens, synonyms, true);
                return new TokenStreamComponents(source, new PorterStemFilter(tokens));
            }
        };
    }

    static String[][] rows(String file) throws Exception {
        return Files.lines(Path.of(file)).map(line -> line.split("\t", -1)).toArray(String[][]::new);
    }

    static double gain(int grade, int place) {
        return grade * Math.log(2) / Math.log(place + 2);
    }

    public static void main(String[] arguments) throws Exception {
        var documents = rows(arguments[0]);
        var folder = new ByteBuffersDirectory();
        try (var writer = new IndexWriter(folder, new IndexWriterConfig(analyzer(null)))) {
            for (var document : documents) {
                writer.addDocument(java.util.List.of(new TextField("text", document[1], Field.Store.NO)));
            }
        }
        var grades = new HashMap<String, Map<String, Integer>>();
        for (var row : rows(arguments[2])) {
            grades.computeIfAbsent(row[0], query -> new HashMap<>()).put(row[2], Integer.valueOf(row[3].trim()));
        }
        var searcher = new IndexSearcher(DirectoryReader.open(folder));
        for (int file = 2; file < arguments.length; file++) {
            var parser = new SolrSynonymParser(true, true, new StandardAnalyzer(EnglishAnalyzer.ENGLISH_STOP_WORDS_SET));
            if (file > 2) {
                parser.parse(Files.newBufferedReader(Path.of(arguments[file])));
            }
            var builder = new QueryBuilder(analyzer(file > 2 ? parser.build() : null));
            builder.setAutoGenerateMultiTermSynonymsPhraseQuery(true);
            double ndcg = 0, recall = 0, queries = 0;
            for (var query : rows(arguments[1])) {
                var wanted = grades.get(query[0]);
                var parsed = builder.createBooleanQuery("text", query[1]);
                if (wanted == null || parsed == null) {
                    continue;
                }
                var best = new ArrayList<>(wanted.values());
                best.sort(Comparator.reverseOrder());
                var hits = searcher.search(parsed, 100).scoreDocs;
                double found = 0, ideal = 0;
                for (int place = 0; place < hits.length; place++) {
                    int grade = wanted.getOrDefault(documents[hits[place].doc][0], 0);
                    found += place < 10 ? gain(grade, place) : 0;
                    recall += grade > 0 ? 1.0 / wanted.size() : 0;
                }
                for (int place = 0; place < Math.min(10, best.size()); place++) {
                    ideal += gain(best.get(place), place);
                }
                ndcg += found / ideal;
                queries++;
            }
            var name = file > 2 ? arguments[file] : "none";
            System.out.printf("%s\tndcg_at_10 %.4f\trecall_at_100 %.4f%n", name, ndcg / queries, recall / queries);
        }
    }
}
