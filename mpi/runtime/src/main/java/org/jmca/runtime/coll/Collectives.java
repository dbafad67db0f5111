package org.jmca.runtime.coll;

import java.util.function.Function;
import java.util.function.Supplier;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.coll.BoundCollective;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CallSignature;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Vote;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's collective calls on one rank. It numbers them, and runs each with the table
 * that its {@link TableSwitch} has for that number.
 */
public final class Collectives implements AutoCloseable {
  final Engine engine;
  final Progress progress;
  final TableSwitch tables;
  private final Communicator comm;

  // Unguarded: a thread that finds another's makes its own.
  private @Nullable CollCall reusable;
  // Unguarded: only one thread at a time makes a collective call.
  private long objectCalls;
  // Under the rank's lock.
  private long persistentCount;
  private @Nullable Agreements agreements;

  Collectives(TableSwitch tables, Engine engine, Progress progress) {
    this.tables = tables;
    this.comm = tables.comm();
    this.engine = engine;
    this.progress = progress;
  }

  public TableSwitch tableSwitch() {
    return tables;
  }

  public Communicator comm() {
    return comm;
  }

  /**
   * Begins to describe a call. A function without a root ignores that argument.
   *
   * @throws MpiError for a bad root, or a function or form that this communicator does not have
   */
  public CollCall call(Collective collective, int root, boolean inPlace) {
    CollCall call = reusable;
    if (call == null || call.threadId != Thread.currentThread().threadId()) {
      call = new CollCall(this, comm);
      reusable = call;
    }
    call.begin(collective, root, inPlace);
    return call;
  }

  /**
   * Runs a blocking call the short way, and returns whether that worked. If not, it has not been
   * counted, and must be made with {@link #call}. See {@link BoundCollective} for the arguments.
   *
   * @param op {@code NO_OP} unless the function reduces
   */
  public boolean tryBound(
      Collective function,
      int root,
      Object input,
      Object output,
      int bytes,
      TypeMap type,
      Predefined op) {
    progress.lock();
    try {
      Table table = tables.settled;
      BoundCollective entry = table == null ? null : table.bound(function);
      if (entry == null || bytes > entry.longest()) {
        return false;
      }
      long signature =
          CallSignature.ofBound(function, root, Tags.ofCall(tables.count), bytes, type, op);
      for (int polls = 0, looks;
          (looks = progress.looks(polls)) > 0 && tables.settled == table;
          polls++) {
        if (entry.tryCall(signature, root, input, output, bytes, type, op, looks)) {
          tables.count++;
          engine.countBoundCall();
          progress.shortCallEnded();
          return true;
        }
      }
      return false;
    } finally {
      progress.unlock();
    }
  }

  /** The tag of the next collective on objects. */
  public int nextObjectTag() {
    return Tags.ofObjects(objectCalls++);
  }

  /**
   * Begins an agreement of an intracommunicator's members, which is numbered apart.
   *
   * @param vote makes this member's, under the lock
   * @param conclusion takes the decision, under the lock, and gives the request's error, if any
   */
  public AgreementRequest agree(
      Supplier<Vote> vote, Function<Vote, @Nullable MpiError> conclusion) {
    tables.selectNow();
    progress.lock();
    try {
      agreements = agreements == null ? new Agreements(tables, engine, progress) : agreements;
      return agreements.begin(vote, conclusion);
    } finally {
      progress.unlock();
    }
  }

  /** Under the lock: takes the messages of agreements that have ended. */
  public void dropLateVotes() {
    if (agreements != null) {
      agreements.dropLate();
    }
  }

  /** The modules close once no call or persistent request needs them. */
  @Override
  public void close() {
    tables.close();
  }

  void run(Call call) {
    tables.selectNow();
    progress.lock();
    try {
      long number = tables.nextNumber();
      call.setNumber(number);
      Table table = tables.enter(number);
      try {
        engine.run(table, call, Tags.ofCall(number));
      } catch (MpiError failure) {
        tables.settled = null; // After a fault, no bound call may reach the modules.
        throw failure;
      } finally {
        tables.ended(table);
      }
    } finally {
      progress.unlock();
    }
  }

  Request start(Call call) {
    tables.selectNow();
    progress.lock();
    try {
      CollRequest request = new CollRequest(this, call, tables.nextNumber());
      if (tables.isHeld()) {
        reusable = null;
      }
      tables.submit(request);
      return request;
    } finally {
      progress.unlock();
    }
  }

  PersistentCollective persist(Call call) {
    tables.selectNow();
    reusable = null;
    progress.lock();
    try {
      var request =
          new PersistentCollective(
              this, call, tables.nextNumber(), Tags.ofPersistent(persistentCount++));
      tables.keep(request);
      return request;
    } finally {
      progress.unlock();
    }
  }
}
