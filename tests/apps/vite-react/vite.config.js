import react from '@vitejs/plugin-react';

const OFFER_DELAY_MS = 300;

function serveApi({ middlewares }) {
  const answer = (path, body, delayMs = 0) =>
    middlewares.use(path, (request, response) => {
      response.setHeader('content-type', 'application/json');
      setTimeout(() => response.end(JSON.stringify(body)), delayMs);
    });
  answer('/api/orders', {
    orders: [
      { id: 1041, tea: 'Sencha', isOpen: true },
      { id: 1042, tea: 'Assam', isOpen: false },
    ],
  });
  answer('/api/offer', { text: 'Free shipping until Sunday' }, OFFER_DELAY_MS);
}

export default {
  plugins: [react(), { name: 'api', configureServer: serveApi, configurePreviewServer: serveApi }],
};
