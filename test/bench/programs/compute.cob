      * The workloads that use no file. compute.rpgle does the same.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. COMPUTING.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01 WORKLOAD  PIC X(32).
       01 SIZE-TEXT PIC X(15).
       01 ROUNDS    BINARY-LONG.
       01 BALANCE   PIC S9(11)V99 COMP-3 VALUE 1234.56.
       01 RATE      PIC S9V9(4) COMP-3 VALUE 0.0325.
       01 DAYS      PIC S9(3) COMP-3 VALUE 31.
       01 INTEREST  PIC S9(9)V99 COMP-3.
       01 TOTAL     PIC S9(16)V99 COMP-3 VALUE 0.
       01 SHOWN     PIC -(16).99.
       PROCEDURE DIVISION.
           ACCEPT WORKLOAD FROM ARGUMENT-VALUE
           ACCEPT SIZE-TEXT FROM ARGUMENT-VALUE
           MOVE FUNCTION NUMVAL(SIZE-TEXT) TO ROUNDS
           EVALUATE WORKLOAD
           WHEN "INTEREST"
           WHEN "PACKED"
               PERFORM ROUNDS TIMES
                   COMPUTE INTEREST ROUNDED =
                       BALANCE * RATE * DAYS / 365
                   ADD INTEREST TO TOTAL
                   ADD 0.37 TO BALANCE
               END-PERFORM
           WHEN "QUOTIENT"
               PERFORM ROUNDS TIMES
                   COMPUTE INTEREST ROUNDED =
                       BALANCE * RATE / 367 * DAYS
                   ADD INTEREST TO TOTAL
                   ADD 0.37 TO BALANCE
               END-PERFORM
           END-EVALUATE
           MOVE TOTAL TO SHOWN
           DISPLAY SHOWN
           STOP RUN.
