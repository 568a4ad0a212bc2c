// Gets the content of a document that is a PDF. Chrome hands the file to its viewer, and leaves the document empty.
import type { Handlers } from '../../../handlers';
import type { PdfCalls } from '../../../protocol';
import { fetchPdf, readPdfChunk } from './download';
import { readViewerText } from './viewer';

export const pdfHandlers: Handlers<PdfCalls> = {
  FetchPdf: fetchPdf,
  ReadPdfChunk: readPdfChunk,
  ReadPdfViewerText: readViewerText,
};
