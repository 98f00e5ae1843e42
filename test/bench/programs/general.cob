      * Strings, arrays and calls. general.rpgle does the same.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. GENERAL-WORK.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01 WORKLOAD  PIC X(32).
       01 SIZE-TEXT PIC X(15).
       01 ROUNDS    BINARY-LONG.
       01 I         BINARY-LONG.
       01 J         BINARY-LONG.
       01 TOTAL     PIC S9(16)V99 COMP-3 VALUE 0.
       01 SHOWN     PIC -(16).99.
       01 GIVEN     PIC X(15) VALUE "Maria".
       01 FAMILY    PIC X(20) VALUE "de la Cruz".
       01 DIGITS    PIC 9(9).
       01 TEXT-LINE PIC X(60).
       01 KEYS.
          05 ORDERED PIC S9(7) COMP-3 OCCURS 1000
             ASCENDING KEY ORDERED INDEXED BY X.
       01 WANTED    PIC S9(7) COMP-3 VALUE 0.
       01 ITEMS.
          05 ITEM PIC S9(9) COMP-3 OCCURS 10000.
       01 SEED      BINARY-DOUBLE VALUE 1.
       01 AMOUNT    PIC S9(7)V99 COMP-3 VALUE 1.25.
       PROCEDURE DIVISION.
           ACCEPT WORKLOAD FROM ARGUMENT-VALUE
           ACCEPT SIZE-TEXT FROM ARGUMENT-VALUE
           MOVE FUNCTION NUMVAL(SIZE-TEXT) TO ROUNDS
           PERFORM VARYING I FROM 1 BY 1 UNTIL I > 1000
               COMPUTE ORDERED(I) = I * 3
           END-PERFORM
           EVALUATE WORKLOAD
           WHEN "STRINGS"
               PERFORM ONE-STRING VARYING I FROM 1 BY 1
                   UNTIL I > ROUNDS
           WHEN "BINARY"
           WHEN "LINEAR"
               PERFORM ONE-SEARCH ROUNDS TIMES
           WHEN "SORT"
               PERFORM ONE-SORT ROUNDS TIMES
           WHEN "CALLS"
               PERFORM ROUNDS TIMES
                   CALL "ADDTO" USING AMOUNT TOTAL
               END-PERFORM
           END-EVALUATE
           MOVE TOTAL TO SHOWN
           DISPLAY SHOWN
           STOP RUN.
       ONE-STRING.
           MOVE I TO DIGITS
           MOVE SPACES TO TEXT-LINE
           STRING FUNCTION TRIM(GIVEN) " " FUNCTION TRIM(FAMILY) " "
               DIGITS DELIMITED BY SIZE INTO TEXT-LINE
           MOVE FUNCTION UPPER-CASE(TEXT-LINE) TO TEXT-LINE
           MOVE 1 TO J
           INSPECT TEXT-LINE TALLYING J
               FOR CHARACTERS BEFORE INITIAL "7"
           IF J <= 60 AND TEXT-LINE(2:1) = "A"
               ADD J TO TOTAL
           END-IF.
       ONE-SEARCH.
           ADD 7 TO WANTED
           IF WANTED > 3000
               SUBTRACT 3000 FROM WANTED
           END-IF
           MOVE 0 TO J
           IF WORKLOAD = "BINARY"
               SEARCH ALL ORDERED
                   WHEN ORDERED(X) = WANTED SET J TO X
               END-SEARCH
           ELSE
               SET X TO 1
               SEARCH ORDERED
                   WHEN ORDERED(X) = WANTED SET J TO X
               END-SEARCH
           END-IF
           ADD J TO TOTAL.
       ONE-SORT.
           PERFORM VARYING J FROM 1 BY 1 UNTIL J > 10000
               ADD 618033989 TO SEED
               IF SEED > 999999999
                   SUBTRACT 1000000000 FROM SEED
               END-IF
               MOVE SEED TO ITEM(J)
           END-PERFORM
           SORT ITEM ASCENDING KEY ITEM
           ADD ITEM(5000) TO TOTAL.
       END PROGRAM GENERAL-WORK.

       IDENTIFICATION DIVISION.
       PROGRAM-ID. ADDTO.
       DATA DIVISION.
       LINKAGE SECTION.
       01 AMOUNT    PIC S9(7)V99 COMP-3.
       01 TOTAL     PIC S9(16)V99 COMP-3.
       PROCEDURE DIVISION USING AMOUNT TOTAL.
           ADD AMOUNT TO TOTAL
           GOBACK.
       END PROGRAM ADDTO.
