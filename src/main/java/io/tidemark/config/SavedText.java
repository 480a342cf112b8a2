package io.tidemark.config;

import com.glaforge.i18n.io.CharsetToolkit;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decodes a pipeline, query or password file. The library goes by fixed rules: a byte-order mark,
 * else UTF-8 if the bytes are that, else Windows-1252. A statistical detector would not do, since
 * it can take UTF-8 with a single accent for another encoding.
 */
public final class SavedText {
  private static final Logger LOG = LoggerFactory.getLogger(SavedText.class);
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  /** The library ignores this many bytes at the end of its buffer, so the buffer is padded. */
  private static final int UNSEEN_BYTES = 6;

  private SavedText() {}

  /** {@code name} is what the log calls the file. */
  public static String decode(byte[] bytes, String name) throws CharacterCodingException {
    CharsetToolkit toolkit =
        new CharsetToolkit(Arrays.copyOf(bytes, bytes.length + UNSEEN_BYTES), WINDOWS);
    Charset charset = toolkit.guessEncoding();
    int mark = toolkit.getBomSize();
    String text =
        charset.newDecoder().decode(ByteBuffer.wrap(bytes, mark, bytes.length - mark)).toString();
    if (text.indexOf('\0') >= 0) {
      // This is how UTF-16 without its byte-order mark comes out.
      throw new CharacterCodingException();
    } else if (charset.equals(WINDOWS)) {
      LOG.warn(
          "{} is not UTF-8, and is read as Windows-1252. If it has another code page, its accented"
              + " letters are misread: save it as UTF-8.",
          name);
    }
    return text;
  }
}
