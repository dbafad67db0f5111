package org.jmca.support.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ProtocolException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaggedMessageTest {
  @Test
  void everyKindComesBackEqual() throws ProtocolException {
    List<LaunchMessage> all =
        List.of(
            new LaunchMessage.Welcome("id", "name", 1, 2, 3, "/job", List.of(0, 4)),
            new LaunchMessage.Put("key", new byte[] {1}),
            new LaunchMessage.Fence(),
            new LaunchMessage.Survive(),
            new LaunchMessage.Lost(6),
            new LaunchMessage.Expel(7, "why"),
            new LaunchMessage.Get(4, "key"),
            new LaunchMessage.Abort(5, "why"),
            new LaunchMessage.Finish(),
            new LaunchMessage.Done(),
            new LaunchMessage.Value(new byte[] {2}),
            new LaunchMessage.Refusal("no"));
    assertThat(all)
        .as("one of each kind")
        .hasSameSizeAs(LaunchMessage.class.getPermittedSubclasses());
    for (LaunchMessage message : all) {
      TaggedMessage sent = new TaggedMessage(9, message);
      TaggedMessage received = TaggedMessage.decode(sent.encode());
      assertThat(received.message()).hasSameClassAs(message);
      assertThat(received).usingRecursiveComparison().isEqualTo(sent);
    }
  }
}
