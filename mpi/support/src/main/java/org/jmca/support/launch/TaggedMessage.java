package org.jmca.support.launch;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import org.jmca.support.launch.LaunchMessage.Abort;
import org.jmca.support.launch.LaunchMessage.Done;
import org.jmca.support.launch.LaunchMessage.Expel;
import org.jmca.support.launch.LaunchMessage.Fence;
import org.jmca.support.launch.LaunchMessage.Finish;
import org.jmca.support.launch.LaunchMessage.Get;
import org.jmca.support.launch.LaunchMessage.Lost;
import org.jmca.support.launch.LaunchMessage.Put;
import org.jmca.support.launch.LaunchMessage.Refusal;
import org.jmca.support.launch.LaunchMessage.Survive;
import org.jmca.support.launch.LaunchMessage.Value;
import org.jmca.support.launch.LaunchMessage.Welcome;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;

/** A request, or the answer that has its tag. On the wire: the tag, a name, and the fields. */
public record TaggedMessage(int tag, LaunchMessage message) {
  @SuppressWarnings("IfChainToSwitch") // A pattern switch would have every rank make a class.
  public byte[] encode() {
    Encoder out = new Encoder().int32(tag);
    if (message instanceof Welcome job) {
      out.text("welcome").text(job.jobId()).text(job.jobName()).int32(job.size());
      out.int32(job.appNumber()).int32(job.universeSize()).text(job.folder());
      out.int32(job.localRanks().size());
      for (int rank : job.localRanks()) {
        out.int32(rank);
      }
    } else if (message instanceof Put put) {
      out.text("put").text(put.key()).bytes(put.value());
    } else if (message instanceof Get get) {
      out.text("get").int32(get.rank()).text(get.key());
    } else if (message instanceof Abort abort) {
      out.text("abort").int32(abort.status()).text(abort.report());
    } else if (message instanceof Lost lost) {
      out.text("lost").int32(lost.rank());
    } else if (message instanceof Expel expel) {
      out.text("expel").int32(expel.rank()).text(expel.reason());
    } else if (message instanceof Survive) {
      out.text("survive");
    } else if (message instanceof Value value) {
      out.text("value").bytes(value.bytes());
    } else if (message instanceof Refusal refusal) {
      out.text("refusal").text(refusal.reason());
    } else {
      out.text(message instanceof Fence ? "fence" : message instanceof Finish ? "finish" : "done");
    }
    return out.toBytes();
  }

  public static TaggedMessage decode(byte[] bytes) throws ProtocolException {
    Decoder in = new Decoder(bytes);
    int tag = in.int32();
    LaunchMessage message =
        switch (in.text()) {
          case "welcome" ->
              new Welcome(
                  in.text(), in.text(), in.int32(), in.int32(), in.int32(), in.text(), ranks(in));
          case "put" -> new Put(in.text(), in.bytes());
          case "get" -> new Get(in.int32(), in.text());
          case "abort" -> new Abort(in.int32(), in.text());
          case "value" -> new Value(in.bytes());
          case "refusal" -> new Refusal(in.text());
          case "fence" -> new Fence();
          case "survive" -> new Survive();
          case "lost" -> new Lost(in.int32());
          case "expel" -> new Expel(in.int32(), in.text());
          case "finish" -> new Finish();
          case "done" -> new Done();
          default -> throw new ProtocolException("a message of an unknown kind");
        };
    return in.last(new TaggedMessage(tag, message));
  }

  private static List<Integer> ranks(Decoder in) throws ProtocolException {
    List<Integer> ranks = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      ranks.add(in.int32());
    }
    return ranks;
  }
}
