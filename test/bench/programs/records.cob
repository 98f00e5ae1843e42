      * The file workloads. records.rpgle does the same.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. RECORDFILE.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT ACCOUNTS ASSIGN TO "accounts.dat"
               ORGANIZATION INDEXED ACCESS DYNAMIC
               RECORD KEY ACCOUNT-ID FILE STATUS STATE.
       DATA DIVISION.
       FILE SECTION.
       FD ACCOUNTS.
       01 ACCOUNT.
          05 ACCOUNT-ID  PIC 9(9) COMP-3.
          05 HOLDER      PIC X(30).
          05 BALANCE     PIC S9(11)V99 COMP-3.
          05 RATE        PIC S9V9(4) COMP-3.
          05 NOTES       PIC X(83).
       WORKING-STORAGE SECTION.
       01 STATE     PIC XX.
       01 WORKLOAD  PIC X(32).
       01 SIZE-TEXT PIC X(15).
       01 HOW-MANY  BINARY-LONG.
       01 I         BINARY-LONG.
       01 NEXT-KEY  BINARY-LONG VALUE 0.
       01 STRIDE    BINARY-LONG VALUE 104729.
       01 TOTAL     PIC S9(16)V99 COMP-3 VALUE 0.
       01 SHOWN     PIC -(16).99.
       PROCEDURE DIVISION.
           ACCEPT WORKLOAD FROM ARGUMENT-VALUE
           ACCEPT SIZE-TEXT FROM ARGUMENT-VALUE
           MOVE FUNCTION NUMVAL(SIZE-TEXT) TO HOW-MANY
           EVALUATE WORKLOAD
           WHEN "LOAD"
               OPEN OUTPUT ACCOUNTS
               INITIALIZE ACCOUNT
               MOVE "A customer of the bank" TO HOLDER
               MOVE 0.0325 TO RATE
               PERFORM VARYING I FROM 1 BY 1 UNTIL I > HOW-MANY
                   MOVE I TO ACCOUNT-ID
                   ADD 0.37 TO BALANCE
                   WRITE ACCOUNT
                   ADD BALANCE TO TOTAL
               END-PERFORM
           WHEN "READ"
               OPEN INPUT ACCOUNTS
               READ ACCOUNTS NEXT
               PERFORM UNTIL STATE NOT = "00"
                   ADD BALANCE TO TOTAL
                   READ ACCOUNTS NEXT
               END-PERFORM
           WHEN "CHAIN"
               OPEN INPUT ACCOUNTS
               PERFORM HOW-MANY TIMES
                   PERFORM CHOOSE-KEY
                   READ ACCOUNTS KEY ACCOUNT-ID
                   ADD BALANCE TO TOTAL
               END-PERFORM
           WHEN "UPDATE"
               OPEN I-O ACCOUNTS
               READ ACCOUNTS NEXT
               PERFORM UNTIL STATE NOT = "00"
                   ADD 1.25 TO BALANCE
                   REWRITE ACCOUNT
                   ADD BALANCE TO TOTAL
                   READ ACCOUNTS NEXT
               END-PERFORM
           WHEN "SCATTER"
               OPEN I-O ACCOUNTS
               PERFORM HOW-MANY TIMES
                   PERFORM CHOOSE-KEY
                   READ ACCOUNTS KEY ACCOUNT-ID
                   ADD 1.25 TO BALANCE
                   REWRITE ACCOUNT
                   ADD BALANCE TO TOTAL
               END-PERFORM
           END-EVALUATE
           CLOSE ACCOUNTS
           MOVE TOTAL TO SHOWN
           DISPLAY SHOWN
           STOP RUN.
       CHOOSE-KEY.
           ADD 7919 TO STRIDE
           IF STRIDE >= HOW-MANY SUBTRACT HOW-MANY FROM STRIDE END-IF
           ADD STRIDE TO NEXT-KEY
           IF NEXT-KEY >= HOW-MANY
               SUBTRACT HOW-MANY FROM NEXT-KEY
           END-IF
           MOVE NEXT-KEY TO ACCOUNT-ID
           ADD 1 TO ACCOUNT-ID.
